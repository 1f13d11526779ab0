-- An event that waits for something that later ones do not need, such as a transcriber. They pass it.
ALTER TABLE inbox ADD COLUMN waits_apart boolean NOT NULL DEFAULT false;
