"""FileCheck as a language: its directives and variables, what is wrong in them, and writing them anew."""
