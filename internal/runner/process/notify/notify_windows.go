package notify

import (
	"os"
	"syscall"
)

func caught() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }
