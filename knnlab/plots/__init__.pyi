from .charts import bars as bars
from .charts import curves as curves
from .confusion_matrix import confusion as confusion
from .picture import panels as panels
from .plane import grid as grid
from .plane import regions as regions
from .plane import scatter as scatter
from .plane import voronoi as voronoi
