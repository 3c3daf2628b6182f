"""Check certificates: python -S -m checker FILE_OR_FOLDER..."""

import sys

from .checking import check_paths, exit_code

reports = list(check_paths(sys.argv[1:]))
text = "\n".join(line for report in reports for line in report.lines()) or __doc__
print(text.encode("ascii", "backslashreplace").decode())
sys.exit(exit_code(reports))
