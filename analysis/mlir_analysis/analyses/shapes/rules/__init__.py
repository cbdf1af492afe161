"""What each kind of op does to shapes and contents, in no dialect's terms. `ops` binds these to op names."""
