package upstream

import (
	"sync"
	"time"
)

// host paces the requests to one.
type host struct {
	slots    chan struct{}
	lock     sync.Mutex
	pause    time.Duration
	resumeAt time.Time
	cause    error
}

func (h *host) resting() (wait time.Duration, cause error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	return time.Until(h.resumeAt), h.cause
}

// backOff counts failures that come together as one.
func (h *host) backOff(first time.Duration, failed *refusal) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if time.Now().After(h.resumeAt) {
		h.pause = min(max(2*h.pause, first), longestPause/10)
	}
	h.resumeAt = time.Now().Add(min(max(h.pause, failed.retryAfter, time.Until(h.resumeAt)), longestPause))
	h.cause = failed.cause
}

func (h *host) recovered() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.pause = 0
}
