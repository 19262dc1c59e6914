package format_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gnomon/internal/fixture"
)

// host answers as it was last told to.
type host struct {
	*httptest.Server
	answer   atomic.Pointer[http.HandlerFunc]
	requests atomic.Int32
}

func newHost(t *testing.T, answer http.HandlerFunc) *host {
	h := &host{}
	h.switchTo(answer)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		(*h.answer.Load())(w, r)
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *host) switchTo(answer http.HandlerFunc) { h.answer.Store(&answer) }

func TestAnArchiveOnTheWebIsNeverMixedWithItsReplacement(t *testing.T) {
	for name, stamp := range map[string]func(header http.Header, upload int) time.Time{
		"with an ETag": func(header http.Header, upload int) time.Time {
			header.Set("ETag", fmt.Sprintf(`"%d"`, upload))
			return time.Time{}
		},
		"with a date":      func(_ http.Header, upload int) time.Time { return time.Unix(int64(1e9+upload), 0) },
		"always dated now": func(http.Header, int) time.Time { return time.Now() },
		"with neither":     func(http.Header, int) time.Time { return time.Time{} },
	} {
		t.Run(name, func(t *testing.T) {
			uploaded := func(upload int, mark byte) http.HandlerFunc {
				archive := fixture.PMTiles(marked(mark), parentSides, "{}")
				return func(w http.ResponseWriter, r *http.Request) {
					http.ServeContent(w, r, "", stamp(w.Header(), upload), bytes.NewReader(archive))
				}
			}
			h := newHost(t, uploaded(1, 'a'))
			address := h.URL + "/a.pmtiles?key=SECRET"
			cache := t.TempDir()
			running := opened(t, address, cache)
			gives(t, running, parent.Child(0), marked('a')[parent.Child(0)])

			h.switchTo(uploaded(2, 'b'))
			fails(t, running, parent.Child(1), "has changed")
			restarted := opened(t, address, cache)
			for tile, want := range marked('b') {
				gives(t, restarted, tile, want)
			}

			h.switchTo(uploaded(3, 'a'))
			gives(t, running, parent.Child(1), marked('a')[parent.Child(1)])

			restarted = opened(t, address, cache)
			gives(t, restarted, parent, marked('a')[parent])
			h.Close()
			gives(t, opened(t, address, cache), parent, marked('a')[parent])
		})
	}
}

func refusing(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, text, status) }
}

// bucket has the parent, its ancestors from a first zoom, and its first child.
func bucket(firstZoom int, missing http.HandlerFunc) http.HandlerFunc {
	held := map[string]bool{"/" + parent.Child(0).String(): true}
	for zoom := firstZoom; zoom <= parent.Z; zoom++ {
		held["/"+parent.Ancestor(zoom).String()] = true
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if held[r.URL.Path] {
			_, _ = w.Write(twoLayers)
		} else {
			missing(w, r)
		}
	}
}

const tileTemplate = "/{z}/{x}/{y}?key=SECRET"

func TestATileIsMissingOnlyWhileItsHostServesOthers(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound} {
		denied := refusing(status, "<Error><Code>AccessDenied</Code></Error>")
		cause := fmt.Sprint("status ", status)
		h := newHost(t, denied)
		cache := t.TempDir()
		if _, err := tryOpening(t, h.URL+tileTemplate, cache); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("with every tile refused: %v", err)
		}
		for _, firstZoom := range []int{2, 0} {
			h.switchTo(bucket(firstZoom, denied))
			p := opened(t, h.URL+tileTemplate+fmt.Sprint(firstZoom), cache)
			if len(p.Deepest) != 1 || p.Deepest[0] != parent.Child(0) {
				t.Errorf("from zoom %d it covers %v", firstZoom, p.Deepest)
			}
		}

		h.switchTo(bucket(parent.Z, denied))
		cache = t.TempDir()
		p := opened(t, h.URL+tileTemplate+inParent, cache)
		gives(t, p, parent.Child(3), nil)
		h.switchTo(denied)
		fails(t, p, parent.Child(0), cause)
		gives(t, opened(t, h.URL+tileTemplate+inParent, cache), parent.Child(3), nil)
		h.switchTo(bucket(parent.Z, denied))
		gives(t, p, parent.Child(0), twoLayers)
	}
}

func TestAnExpiredKeyIsNoMissingTileThoughAProxyStillServesOthers(t *testing.T) {
	h := newHost(t, bucket(0, refusing(http.StatusForbidden, "<Error><Code>ExpiredToken</Code></Error>")))
	fails(t, opened(t, h.URL+tileTemplate+inParent, t.TempDir()), parent.Child(3), "status 403")
}

// closing ends a body by closing the connection, with no length.
func closing(body func() []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		_, _ = connection.Write(append([]byte("HTTP/1.0 200 OK\r\n\r\n"), body()...))
		_ = connection.Close()
	}
}

func TestAVectorTileWithNoLengthIsNotKeptAsWhole(t *testing.T) {
	whole := closing(func() []byte { return twoLayers })
	for _, packed := range [][]byte{twoLayers, fixture.Gzipped(twoLayers)} {
		for length := range packed {
			h := newHost(t, closing(func() []byte { return packed[:length] }))
			cache := t.TempDir()
			p := opened(t, h.URL+tileTemplate+inParent, cache)
			if !bytes.Equal(packed[:length], twoLayers[:5]) { // which is a tile, as long as the host keeps to it
				fails(t, p, parent, "")
			}
			_, _ = p.Read(t.Context(), parent)
			h.switchTo(whole)
			gives(t, opened(t, h.URL+tileTemplate+inParent, cache), parent, twoLayers)
		}
	}
}

func TestAVectorTileThatIsCutOnceBetweenLayersIsAFailure(t *testing.T) {
	var h *host
	h = newHost(t, closing(func() []byte { return twoLayers[:min(5*h.requests.Load(), 10)] }))
	p := opened(t, h.URL+tileTemplate+inParent, t.TempDir())
	fails(t, p, parent, "cut short")
	gives(t, p, parent, twoLayers)
}
