package upstream

import (
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// host limits the concurrent requests to one host, and backs off exponentially after its failures.
type host struct {
	slots    *semaphore.Weighted
	lock     sync.Mutex
	pause    time.Duration
	resumeAt time.Time
	cause    error
}

// backoff returns how long requests must still wait, and the failure that caused that.
func (h *host) backoff() (wait time.Duration, cause error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	return time.Until(h.resumeAt), h.cause
}

// recordFailure doubles the pause. Failures during one pause count as one.
func (h *host) recordFailure(first time.Duration, failed transient) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if time.Now().After(h.resumeAt) {
		h.pause = min(max(2*h.pause, first), maxPause/10)
	}
	h.resumeAt = time.Now().Add(min(max(h.pause, failed.retryAfter, time.Until(h.resumeAt)), maxPause))
	h.cause = failed.error
}

func (h *host) recordSuccess() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.pause = 0
}
