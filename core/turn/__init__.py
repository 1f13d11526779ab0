"""What happens to a message: `intake` stores it, and `pipeline` answers it."""
