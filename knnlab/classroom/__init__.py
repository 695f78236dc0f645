"""For instructors: assignments, grading, launch links and a static site."""
