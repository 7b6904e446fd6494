from net.storage.seat import played as played  # ALIAS
