package classify

// localRules cover the machine that the command runs on, and code that does not build.
var localRules = []rule{
	{Local, "LOCAL.DISK_FULL", reason, phrases{
		"no space left on device", "enospc|edquot", "not enough ~ space", "out of diskspace", "out of disk space",
		"disk full", "insufficient disk space",
	}, examples{"write error: No space left on device\nconnection reset"}, nearMisses{"freed disk space"}},
	{Local, "LOCAL.DISK_FULL", quota, phrases{
		"disk quota exceeded",
	}, examples{"write: Disk quota exceeded"}, nearMisses{"quota exceeded"}},
	{Local, "LOCAL.READ_ONLY", root, phrases{
		"read-only file system", "erofs",
	}, examples{"could not get lock: Read-only file system"}, nearMisses{"mounted the file system read-only"}},
	{Local, "LOCAL.PERMISSION", symptom, phrases{
		"permission denied", "operation not permitted", "not writable|writeable",
	}, examples{"mkdir /a: permission denied"}, nearMisses{"Permission denied (publickey)."}},
	{Local, "LOCAL.PERMISSION", cause, phrases{
		"eacces|eperm", "PermissionError", "errno 13", "13 permission denied", "os error 13", "you root",
		"must ~ root|superuser|administrator", "requires|with superuser|root privileges|access|permissions",
		"not in sudoers", "cannot create * permission denied", "insufficient permission for adding object",
	}, examples{
		"Unable to create 'index.lock': Permission denied", "EACCES: a was not found",
	}, nearMisses{"running as root"}},
	{NotFound, "LOCAL.NO_SUCH_FILE", symptom, phrases{
		"no such file or directory", "cannot find ~ path|file",
	}, examples{"cat: a: No such file or directory"}, nearMisses{"HTTP 503\ncat: a: No such file or directory"}},
	{NotFound, "LOCAL.NO_SUCH_FILE", cause, phrases{
		"enoent", "errno 2", "win|os error 2", "file not found error|exception", "no such file exception",
		"can't open file",
	}, examples{"FileNotFoundError: a.zip"}, nearMisses{"HTTP 503\nFileNotFoundError: a.zip"}},
	{Local, "LOCAL.FILE", symptom, phrases{
		": Is a directory", ": is a directory", "not directory", "name|filename|list too long", "file too large",
		"eisdir|enotdir", "too many levels of symbolic links", "not in gzip format", "Cannot write to ‘",
		"no such device or address", "invalid cross-device link", "scp: dest open",
	}, examples{"read a: is a directory"}, nearMisses{"made a directory"}},
	{Local, "LOCAL.NO_TERMINAL", cause, phrases{
		"not tty|terminal", "terminal required", "no tty present", "non tty device", "prompt unavailable",
		"eof when reading line", "cannot prompt", "inappropriate ioctl", "in non-interactive mode",
	}, examples{"the input device is not a TTY"}, nearMisses{"allocated a tty"}},
	{NotFound, CodeNotFound, cause, phrases{
		"command not found", "executable file not found", "must available and on path", "not recognized as internal|name",
	}, examples{"bash: jq: command not found"}, nearMisses{"the command was found"}},
	{Local, CodeNotExecutable, cause, phrases{
		"exec format error", "bad interpreter", "cannot execute binary file",
	}, examples{"exec /app: exec format error"}, nearMisses{"a format error"}},
	{Local, "LOCAL.DEPENDENCY", cause, phrases{
		"module not found", "no module named", "^ImportError", "cannot find|resolve module",
		"error while loading shared libraries", "cannot find or load main class", "no class def found", "class not found",
		"unsupported class version", "cannot load such file", "JAVA_HOME ~ not|invalid", "no rule to make target",
		"no makefile found", "ERR_REQUIRE_ESM", "ERR_OSSL_EVP_UNSUPPORTED", "unknown file extension", "path not exported",
		"unsupported dir import", "cannot use import statement", "library not loaded", "undefined symbol",
		"Could NOT find",
	}, examples{"ModuleNotFoundError: No module named 'a'"}, nearMisses{"read timed out\nNo module named 'a'"}},
	{Local, codeCompile, root, phrases{
		"compilation error|failure|terminated", "[build failed]", "cannot find symbol",
		"undefined reference to", "ld returned # exit status", "linker command failed", "linking with * failed",
		"# errors generated", "unresolved reference", "not declared in scope", "undeclared first|here|identifier",
		"implicit declaration of function", "error ts|cs|lnk #", "error[E #", "fatal error compiling",
		"declared|imported and not used", "no field or method", "redeclared in block", "import cycle not allowed",
		"cannot import name", "undefined symbols for",
		"symbol ~ not found for architecture",
	}, examples{"a.ts(1,1): error TS2304: Cannot find name 'ETIMEDOUT'."}, nearMisses{"compilation finished"}},
	// A build's summary says this whatever stopped it.
	{Local, codeCompile, cause, phrases{
		"cannot compile", "compilation failed", "aborting due to * error", "following build commands failed * compile",
	}, examples{"error: could not compile `a`"}, nearMisses{"the cache is temporarily down\nerror: could not compile `a`"}},
	{Local, codeCompile, symptom, phrases{
		"CMake Error", "module parse|build failed", "configure: error",
	}, examples{"CMake Error at CMakeLists.txt:3 (message):"}, nearMisses{"connection closed\nCMake Error at a.cmake:3"}},
	{Local, "LOCAL.SYNTAX", cause, phrases{
		"^IndentationError", "^TabError", "syntax error", "error converting yaml to json", "yaml line #",
		"yaml|toml parse|syntax error", "yaml exception", "mapping values not allowed",
		"unknown variant * expected one of", "error loading config.toml",
	}, examples{"yaml: line 3: did not expect that"}, nearMisses{"HTTP 502\ninstall.sh: 1: Syntax error: newline"}},
	{Local, "LOCAL.SYNTAX", root, phrases{
		"ejsonparse", "unexpected eof while looking|parsing",
	}, examples{"npm error code EJSONPARSE\nnpm error Unexpected end of JSON input"}, nearMisses{"unexpected EOF"}},
	{Unknown, "PROCESS.OUT_OF_MEMORY", cause, phrases{
		"out of memory", "cannot allocate memory", "MemoryError", "oom killed", "enomem",
	}, examples{"fatal: out of memory"}, nearMisses{"memory: 2 GB"}},
}

// runtimeRules cover the uncaught exceptions of Python, Node, Java, Ruby and Go
// programs. Those of their network libraries read as the faults that they name.
var runtimeRules = []rule{
	// A bug says nothing of the cause: bad data may have set it off.
	{Unknown, codeScriptBug, cause, phrases{
		"^key|index|attribute|name|type|recursion|reference|range Error:", "^Uncaught TypeError:", "null reference exception",
		"index out of bounds", "NameError)", "Uncaught Error: Call to", "^ZeroDivisionError", "^UnboundLocalError",
		"NullPointerException", "out of bounds exception", "ClassCastException", "NoMethodError", "panic: runtime error",
		"unbound variable", "panic: assignment", "^ValueError: invalid literal", "^ValueError: could not convert",
		"crashed attribute|key|type error",
	}, examples{
		"KeyError: 'rate limit exceeded'", "certificate has expired\nNameError: no 'log'",
	}, nearMisses{"KeyError: 'a'\nconnection refused"}},
	{Unknown, codeScriptBug, hint, phrases{
		"^ValueError",
	}, examples{"ValueError: n must be even"}, nearMisses{"ValueError: request timed out"}},
	{MalformedOutput, "RESPONSE.MALFORMED", cause, phrases{
		"json decode error", "unexpected end of json input", "not valid json", "in json at position",
		"looking for beginning of value", "invalid json response", "json parse exception", "output parser exception",
		"bad status line",
	}, examples{"json.decoder.JSONDecodeError: Expecting value"}, nearMisses{"HTTP 401\nJSONDecodeError: Expecting a value"}},
	{MalformedOutput, "RESPONSE.MALFORMED", symptom, phrases{
		"# validation error for", "jq parse error", "parse error invalid numeric literal",
		"unexpected line format in response", "malformed ~ response",
	}, examples{"jq: parse error: Invalid literal"}, nearMisses{"parse error in a.conf"}},
}
