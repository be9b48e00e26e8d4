"""Tables and sentences. Only this package turns the name of a parameter into a flag."""
