"""The checker, and one module of exercises and questions for each lesson."""
