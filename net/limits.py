"""The limits and timeouts that peers, SSH visitors and club members can run into.

docs/protocol.md lists them all, and a test checks that the two agree.

A *link* is a connection between two peers, and a *frame* is one message on it. A *record* is a
game's log of signed *entries*, most of which are moves. A *note* is a signed statement outside the
record, such as a vote.
"""

# ---- Sizes

MAX_FRAME_BYTES = 256 * 1024  # one frame on a link, or one item in a record
MAX_HELLO_BYTES = 2 * 1024  # one frame from a caller who has not yet proved who they are
MAX_TLS_HANDSHAKE_BYTES = 16 * 1024  # all that is received before a TLS handshake completes
MAX_LIST_ITEMS = 1024  # the items of any list in a message
MAX_SIGNED_BYTES = 16 * 1024  # one signed entry or note
MAX_NAME_LENGTH = 20  # the characters in a player's name
MAX_CHAT_LENGTH = 200  # the characters in a line of chat
MAX_RECORD_ENTRIES = 500_000  # the entries in one game's record
MAX_RECORD_BYTES = 128 * 1024 * 1024  # a record file

# ---- Links between peers

MAX_CONNECTIONS = 64  # connections to one peer; the oldest unidentified one is dropped for more
MAX_STRANGERS_PER_ADDRESS = 16  # unidentified connections from one address
MAX_WATCHERS = 16  # watchers connected to one peer
MAX_ADDRESSES = 32  # addresses remembered for one player
MAX_MESSAGES_PER_SECOND = 100  # sustained messages on a link, besides those that new entries cause
MAX_MESSAGE_BURST = 1000  # messages on a link in one burst
MAX_QUEUED_MESSAGES = 256  # messages waiting for a peer that is not reading

HELLO_SECONDS = 10.0  # the time allowed for a link's handshake
GUESS_SECONDS = 1.0  # the shortest time between two password checks, across all of a peer's callers
PING_SECONDS = 1.0  # the time between heartbeats on a link
SILENCE_SECONDS = 5.0  # how long a link may be silent before it counts as dead

# ---- The SSH server

MAX_SSH_GUESTS = 8  # guests connected at once; as many again may return to their seats
MAX_SSH_CALLERS = 128  # connections that have not been admitted yet
MAX_SSH_CALLERS_PER_ADDRESS = 64  # connections from one address that have not been admitted yet
MAX_SSH_KEY_OFFERS = 32  # refused keys in one connection
MAX_SSH_GUESSES = 3  # tries at a seat's code, and again at a password, in one connection
SSH_LOGIN_SECONDS = 60.0  # the time to log in, which is long enough to compare a fingerprint
SSH_ANSWER_SECONDS = 120.0  # the time to type a code and a password
SSH_SILENCE_SECONDS = 4.5  # how long a guest may be silent before the table sees them as away
SSH_OUTAGE_SECONDS = 300.0  # how long a guest may be silent before their session ends
SSH_RETURN_SECONDS = 600.0  # how long a host who has quit waits for a disconnected guest

# ---- Clubs

MAX_CLUB_MEMBERS = 2000  # the members of one club
MAX_CLUB_SESSIONS = 100  # members connected at once
MAX_CLUB_KEYS = 16  # one member's SSH keys; the oldest is dropped for a new one
MAX_CLUB_GAMES = 2000  # one member's stored games
MAX_CLUB_UNFINISHED = 50  # one member's unfinished games
MAX_CLUB_SIGN_UPS_PER_HOUR = 100  # new members from one address
MAX_CLUB_GUESSES_PER_HOUR = 60  # wrong codes and passwords from one address
MIN_CLUB_FREE_BYTES = 50 * 1024 * 1024  # the free disk space needed to start a game
MAX_CLUB_CHALLENGES = 50  # the open challenges that one member has sent or received
MAX_CLUB_CHALLENGES_PER_HOUR = 60  # the challenges that one member sends
MAX_CLUB_CHAT_LINES = 50  # the lines kept in the hall, and those kept for one absent member's game
MAX_CLUB_CHAT_LINES_PER_MINUTE = 20  # the lines that one member says in the hall
MAX_CLUB_LISTED_GAMES = 30  # the games in progress that the hall lists
MAX_CLUB_LISTED_RESULTS = 10  # the results that the hall lists
MAX_CLUB_HOOKS_RUNNING = 8  # the copies of the `--notify` command that run at once
MAX_CLUB_HOOKS_WAITING = 1000  # the notifications that are queued; any more are dropped
CLUB_HOOK_SECONDS = 30  # how long the `--notify` command may run
CLUB_CHALLENGE_DAYS = 7  # how long a challenge waits for its answers
# A member's time for each move in a game that began at a table. Then a rival may claim the game.
CLUB_DEADLINE_DAYS = 7
# How long a member must be away from such a game before the club answers attacks and offers for
# them, and the others may vote for a bot to play in their place.
CLUB_STAND_IN_SECONDS = 120
