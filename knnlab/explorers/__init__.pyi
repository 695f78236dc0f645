from .concentration import noise_columns as noise_columns
from .error_by_k import choosing_k as choosing_k
from .kernel_curve import kernel_regression as kernel_regression
from .neighbor_curves import local_line as local_line
from .neighbor_curves import weighted_neighbors as weighted_neighbors
from .two_learners import lazy_vs_eager as lazy_vs_eager
from .units_and_p import distances as distances
from .votes import neighbors as neighbors
