package upstream_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gnomon/internal/tiling/upstream"
)

// host counts its requests, and answers as it was last told to.
type host struct {
	*httptest.Server
	*upstream.Client
	folder   string
	requests atomic.Int32
	answer   atomic.Pointer[http.HandlerFunc]
}

func newHost(t *testing.T, budgetBytes int64, answer http.HandlerFunc) *host {
	h := &host{folder: t.TempDir()}
	h.answer.Store(&answer)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		(*h.answer.Load())(w, r)
	}))
	t.Cleanup(h.Close)
	h.Client = upstream.New(h.folder, budgetBytes)
	h.Timeout, h.FirstPause = 500*time.Millisecond, time.Millisecond
	return h
}

func (h *host) get(path string) ([]byte, error) {
	reply, err := h.Get(context.Background(), upstream.Request{URL: h.URL + path + "?key=SECRET", MaxAge: time.Hour, Check: func(body []byte) error {
		if bytes.HasPrefix(body, []byte("<html")) {
			return errors.New("it is a page")
		}
		return nil
	}})
	return reply.Body, err
}

func say(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func TestAnAnswerIsAskedForOnceAndOutlastsItsHost(t *testing.T) {
	for want, answers := range map[string][]http.HandlerFunc{"tile": {say("tile")}, "": {status(404), status(200), status(204)}} {
		for _, answer := range answers {
			h := newHost(t, 1<<20, answer)
			for range 2 {
				if body, err := h.get("/a"); string(body) != want || body != nil == (want == "") || err != nil || h.requests.Load() != 1 {
					t.Fatalf("got %q and %v in %d requests", body, err, h.requests.Load())
				}
			}
			h.Close()
			again := upstream.New(h.folder, 1<<20)
			again.FirstPause = time.Millisecond
			if reply, err := again.Get(context.Background(), upstream.Request{URL: h.URL + "/a?key=SECRET"}); string(reply.Body) != want || err != nil {
				t.Errorf("when stale, with the host down: %q and %v", reply.Body, err)
			}
		}
	}
}

func TestAFailureIsNeverCachedNorTakenForNothingAndNamesNoKey(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	for cause, answer := range map[string]http.HandlerFunc{
		"status 500":   status(500),
		"status 429":   status(429),
		"status 403":   status(403),
		"it is a page": say("<html>Sign in to the Wi-Fi"),
		"timed out":    func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"larger than":  func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99000000") },
		"connection":   func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = w.Write([]byte("half"))
		},
	} {
		h := newHost(t, 1<<20, answer)
		body, err := h.get("/a")
		if body != nil || !upstream.IsFailure(err) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error()+log.String(), "SECRET") {
			t.Errorf("%s gave %q and %v", cause, body, err)
		}
		h.answer.Store(new(say("tile")))
		if body, err := h.get("/a"); string(body) != "tile" {
			t.Errorf("after %s: %q and %v", cause, body, err)
		}
	}
}

func TestAPassingFailureIsTriedAgainAndRetryAfterIsObeyed(t *testing.T) {
	var h *host
	h = newHost(t, 1<<20, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/busy":
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(http.StatusTooManyRequests)
		case h.requests.Load() < 3:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			_, _ = w.Write([]byte(r.UserAgent()))
		}
	})
	if body, err := h.get("/a"); !strings.HasPrefix(string(body), "Gnomon/") {
		t.Fatalf("%q and %v", body, err)
	}
	for _, path := range []string{"/busy", "/b", "/c"} {
		if _, err := h.get(path); !upstream.IsFailure(err) || h.requests.Load() != 4 {
			t.Errorf("%s: %v after %d requests", path, err, h.requests.Load())
		}
	}
	if body, _ := h.get("/a"); body == nil {
		t.Error("what is cached is withheld too")
	}
}

func TestEqualRequestsAreMergedAndOthersQueue(t *testing.T) {
	var open, tooMany atomic.Int32
	h := newHost(t, 1<<20, func(w http.ResponseWriter, r *http.Request) {
		if open.Add(1) > 8 {
			tooMany.Add(1)
		}
		time.Sleep(10 * time.Millisecond)
		open.Add(-1)
		_, _ = w.Write([]byte(r.URL.Path))
	})
	h.Timeout = time.Minute
	var clients sync.WaitGroup
	for i := range 200 {
		clients.Go(func() {
			path := fmt.Sprint("/", i%40)
			if body, err := h.get(path); string(body) != path {
				t.Error(path, string(body), err)
			}
		})
	}
	if clients.Wait(); h.requests.Load() != 40 || tooMany.Load() > 0 {
		t.Errorf("%d requests, %d of them past the limit", h.requests.Load(), tooMany.Load())
	}
}

func TestTheCacheKeepsToItsSizeAndDistrustsADamagedFile(t *testing.T) {
	h := newHost(t, 200_000, say(strings.Repeat("x", 10_000)))
	for i := range 100 {
		_, _ = h.get(fmt.Sprint("/", i))
	}
	heldBytes := int64(0)
	_ = filepath.WalkDir(h.folder, func(path string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); !entry.IsDir() {
			heldBytes += info.Size()
			return os.Truncate(path, 5000)
		}
		return nil
	})
	if body, _ := h.get("/99"); heldBytes > 200_000 || heldBytes < 100_000 || len(body) != 10_000 {
		t.Errorf("it held %d bytes, and gave %d", heldBytes, len(body))
	}
}
