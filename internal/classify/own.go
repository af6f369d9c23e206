package classify

// The codes of what retryx finds out for itself, without reading a message.
const (
	CodeTimeout         Code = "TOOL.EXECUTION.TIMEOUT"
	CodeCancelled       Code = "TOOL.EXECUTION.CANCELLED"
	CodeNotFound        Code = "TOOL.EXECUTION.NOT_FOUND"
	CodeNotExecutable   Code = "TOOL.EXECUTION.NOT_EXECUTABLE"
	CodeOutputEmpty     Code = "OUTPUT.EMPTY"
	CodeOutputNotJSON   Code = "OUTPUT.NOT_JSON"
	CodeOutputInvalid   Code = "OUTPUT.INVALID"
	CodeOutputNoMatch   Code = "OUTPUT.NO_MATCH"
	CodeOutputForbidden Code = "OUTPUT.FORBIDDEN"
	CodeAnswer          Code = "TOOL.ANSWER"
)
