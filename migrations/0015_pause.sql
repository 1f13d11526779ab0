-- Set by a restore, and cleared by `bethink resume`: when the backup was made.
ALTER TABLE install ADD paused_as_of timestamptz;
