"""Playing a game: the controller, the view model that front ends draw, and the table's loop."""
