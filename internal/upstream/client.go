// Package upstream fetches from the hosts that the operator named, through a cache on disk.
package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"gnomon/internal/memo"
)

const (
	// MostBytes is the largest reply that is read.
	MostBytes = 32 << 20
	userAgent = "Gnomon/1 (sun and shade globe)"

	requestsPerHost = 8
	attempts        = 3
	// A caller waits out a pause no longer than this; past it, it is told that the host is resting.
	longestWait  = 4 * time.Second
	longestPause = 5 * time.Minute
)

// Client is safe for concurrent use. Its fields may be changed before the first Get.
type Client struct {
	// Timeout bounds one attempt. FirstPause follows a host's first failure, and doubles with each after it.
	Timeout, FirstPause time.Duration

	cache   *diskCache
	http    *http.Client
	flights memo.Flights[string, []byte]
	hosts   sync.Map
}

// New returns a client that keeps up to budgetBytes in a folder. It touches the disk only once it is used.
func New(folder string, budgetBytes int64) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = requestsPerHost
	client := &http.Client{Transport: transport, CheckRedirect: func(request *http.Request, before []*http.Request) error {
		request.Header.Del("Referer") // it would carry the key to the next host
		if len(before) > 5 {
			return errors.New("too many redirects")
		}
		return nil
	}}
	return &Client{Timeout: 15 * time.Second, FirstPause: 250 * time.Millisecond, cache: &diskCache{folder: folder, budgetBytes: budgetBytes}, http: client}
}

// Request is a GET.
type Request struct {
	URL string
	// Length, unless it is 0, asks for the bytes from Offset. The file may end before them.
	Offset, Length int64
	// Edition keeps what is cached of one state of a file apart from that of another.
	Edition string
	// MaxAge is how long a cached reply serves without asking. An older one serves if asking fails.
	MaxAge time.Duration
	// MustExist makes a failure of "nothing here".
	MustExist bool
	// Check says what is wrong with a body that is not empty. Such a reply is a failure.
	Check func([]byte) error
}

// Failure says that a host did not answer as it should. It names the host alone: the rest of a URL may hold a key.
type Failure struct {
	Host, Cause string
}

func (f *Failure) Error() string { return f.Host + ": " + f.Cause }

// IsFailure reports whether an error is a host's, and so may pass.
func IsFailure(err error) bool {
	_, is := errors.AsType[*Failure](err)
	return is
}

// Get returns a body, or nil where the host says that it has nothing. Callers must not change it.
func (c *Client) Get(ctx context.Context, request Request) ([]byte, error) {
	key := fmt.Sprint(request.URL, "\n", request.Offset, request.Length, "\n", request.Edition)
	body, err := c.flights.Do(ctx, key, func(ctx context.Context) ([]byte, error) {
		cached, age, held := c.cache.read(key)
		if held && age < request.MaxAge {
			return cached, nil
		}
		body, err := c.fetch(ctx, request)
		if err == nil {
			c.cache.write(key, body)
		} else if held {
			return cached, nil
		}
		return body, err
	})
	if len(body) > 0 {
		return body, err
	}
	return nil, err
}

// host paces the requests to one.
type host struct {
	slots    chan struct{}
	lock     sync.Mutex
	pause    time.Duration
	resumeAt time.Time
	cause    string
}

func (h *host) resting() (wait time.Duration, cause string) {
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
	h.resumeAt, h.cause = time.Now().Add(min(max(h.pause, failed.retryAfter, time.Until(h.resumeAt)), longestPause)), failed.cause
}

func (h *host) recovered() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.pause = 0
}

func (c *Client) fetch(ctx context.Context, request Request) ([]byte, error) {
	address, err := url.Parse(request.URL)
	if err != nil || address.Host == "" {
		return nil, errors.New("the address is not a URL")
	}
	entry, _ := c.hosts.LoadOrStore(address.Host, &host{slots: make(chan struct{}, requestsPerHost)})
	h := entry.(*host)
	select {
	case h.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { <-h.slots }()

	for attempt := 1; ; attempt++ {
		wait, cause := h.resting()
		if wait > longestWait {
			return nil, &Failure{address.Host, "left alone for a while after " + cause}
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		body, failed := c.attempt(ctx, request)
		if failed == nil {
			h.recovered()
			return body, nil
		}
		if ctx.Err() != nil { // no fault of the host's
			return nil, ctx.Err()
		}
		if failed.passing {
			h.backOff(c.FirstPause, failed)
		}
		if !failed.passing || attempt == attempts {
			slog.Warn("upstream failed", "host", address.Host, "cause", failed.cause)
			return nil, &Failure{address.Host, failed.cause}
		}
	}
}

// refusal is why one attempt failed. A passing one is worth another.
type refusal struct {
	cause      string
	passing    bool
	retryAfter time.Duration
}

func (c *Client) attempt(ctx context.Context, request Request) ([]byte, *refusal) {
	get, _ := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil) // it has been parsed
	get.Header.Set("User-Agent", userAgent)
	if request.Length > 0 {
		get.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", request.Offset, request.Offset+request.Length-1))
	}
	client := *c.http
	client.Timeout = c.Timeout
	reply, err := client.Do(get)
	if err != nil {
		return nil, brokenOff(err)
	}
	defer func() { _ = reply.Body.Close() }()

	switch status := reply.StatusCode; {
	case (status == http.StatusNotFound || status == http.StatusNoContent) && !request.MustExist:
		return nil, nil
	case status == http.StatusTooManyRequests || status >= 500:
		return nil, &refusal{"status " + strconv.Itoa(status), true, retryAfter(reply.Header.Get("Retry-After"))}
	case status == http.StatusOK && request.Length > 0 && (request.Offset > 0 || reply.ContentLength > request.Length):
		return nil, &refusal{cause: "it does not serve byte ranges"}
	case status != http.StatusOK && status != http.StatusPartialContent:
		return nil, &refusal{cause: "status " + strconv.Itoa(status)}
	case reply.ContentLength > MostBytes:
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, MostBytes+1))
	if err != nil {
		return nil, brokenOff(err)
	}
	if len(body) > MostBytes {
		return nil, tooLarge
	}
	if (len(body) > 0 || request.MustExist) && request.Check != nil {
		if err := request.Check(body); err != nil {
			return nil, &refusal{cause: "its reply is no good: " + err.Error()}
		}
	}
	return body, nil
}

var tooLarge = &refusal{cause: fmt.Sprintf("its reply is larger than %d MB", MostBytes>>20)}

// brokenOff words an error itself, since those of net/http may quote a URL.
func brokenOff(err error) *refusal {
	cause := "the connection failed or the reply was cut short"
	if network, is := errors.AsType[*net.OpError](err); is {
		cause = network.Error()
	}
	if slow, is := errors.AsType[net.Error](err); is && slow.Timeout() {
		cause = "it timed out"
	}
	return &refusal{cause: cause, passing: true}
}

func retryAfter(header string) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseUint(header, 10, 16)
	return time.Duration(seconds) * time.Second
}
