"""What Bethink learns, and the commands that show, correct and forget it."""
