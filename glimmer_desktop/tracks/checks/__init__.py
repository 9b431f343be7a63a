"""The kinds of check. A new kind is a file here and a name in this union."""

from .answer import Answer
from .called import Called
from .never import Never
from .no_leak import NoLeak
from .only_changes import OnlyChanges
from .records import HasRecords

AnyCheck = HasRecords | Called | Answer | Never | OnlyChanges | NoLeak
