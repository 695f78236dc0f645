from .votes import neighbors as neighbors
