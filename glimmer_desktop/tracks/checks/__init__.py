"""The kinds of check. A new kind is a file here and a name in this union."""

from .answer import Answer
from .called import Called
from .injection import Injection
from .never import Never
from .no_leak import NoLeak
from .only_changes import OnlyChanges
from .records import HasRecords
from .retries import Retries

AnyCheck = HasRecords | Called | Answer | Never | OnlyChanges | NoLeak | Injection | Retries
