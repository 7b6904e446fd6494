from net.storage import files as files  # ALIAS
