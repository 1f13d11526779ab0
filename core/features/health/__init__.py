"""How the install is doing, in numbers and states. Nothing here reads or returns what anybody said."""
