"""One way of reading users' files, for every benchmark."""
