package server

import (
	"bytes"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"gnomon/internal/tiling/pyramid"
	"gnomon/web"
)

const (
	binaryType = "application/octet-stream"
	// Versioned URLs are cached for a day and not for ever, since a source on the web may change undetected.
	versionedCaching = "public, max-age=86400"
)

// response is a body that is ready to send, in each of its encodings.
type response struct {
	contentType, hash string
	bodies            map[string][]byte // by Content-Encoding; the plain one is ""
}

func newResponse(contentType string, body []byte) *response {
	return &response{contentType, pyramid.Digest(body), map[string][]byte{"": body}}
}

// compressor is a gzip writer and its buffer. They are reused, since making them costs as much as a small tile does.
type compressor struct {
	writer     *gzip.Writer
	compressed bytes.Buffer
}

var compressors = sync.Pool{New: func() any { return &compressor{writer: gzip.NewWriter(nil)} }}

func (r *response) gzipped() *response {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.compressed.Reset()
	c.writer.Reset(&c.compressed)
	_, _ = c.writer.Write(r.bodies[""]) // a buffer takes every write
	_ = c.writer.Close()
	r.bodies["gzip"] = bytes.Clone(c.compressed.Bytes())
	return r
}

func (r *response) bytes() (total int) {
	if r != nil {
		for _, body := range r.bodies {
			total += cap(body)
		}
	}
	return total
}

// serve answers a path with a response that never changes.
func (s *server) serve(name string, fixed *response) {
	s.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { s.send(w, r, fixed) })
}

// send answers 404 for nil.
func (s *server) send(w http.ResponseWriter, request *http.Request, found *response) {
	// During a rolling update, a server may be asked for another's version. Its reply must not be cached as that.
	caching := "no-cache"
	if strings.TrimPrefix(request.URL.RawQuery, "v=") == s.version {
		caching = versionedCaching
	}
	header := w.Header()
	header.Set("Cache-Control", caching)
	if found == nil {
		http.NotFound(w, request)
		return
	}
	encoding := ""
	for _, offered := range [...]string{"gzip", "br"} { // the last is preferred
		if found.bodies[offered] != nil && strings.Contains(request.Header.Get("Accept-Encoding"), offered) {
			encoding = offered
		}
	}
	tag := `"` + found.hash + encoding + `"`
	header.Set("Etag", tag)
	header.Add("Vary", "Accept-Encoding")
	if strings.Contains(request.Header.Get("If-None-Match"), tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	if encoding != "" {
		header.Set("Content-Encoding", encoding)
	}
	body := found.bodies[encoding]
	header.Set("Content-Type", found.contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // a client that has gone needs nothing more
}

var pageRoutes = map[string]string{web.Page: "GET /{$}", web.Widget: "GET /embed"}

// addApp serves the app's files, with the .br and .gz that the build made of each. Only the framers and the server's
// own origin may frame a page. With no framers, any origin may.
func (s *server) addApp(app fs.FS, framers []string) error {
	policy := "frame-ancestors 'self' " + strings.Join(framers, " ")
	files, err := web.Read(app, s.version)
	for name, body := range files {
		file := newResponse(mime.TypeByExtension(path.Ext(name)), body)
		if route, isPage := pageRoutes[name]; isPage {
			page := file.gzipped()
			s.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
				if len(framers) > 0 {
					w.Header().Set("Content-Security-Policy", policy)
				}
				s.send(w, r, page)
			})
			continue
		}
		for encoding, extension := range map[string]string{"br": ".br", "gzip": ".gz"} {
			file.bodies[encoding], err = fs.ReadFile(app, name+extension)
			if err != nil {
				return err
			}
		}
		s.serve(name, file)
	}
	return err
}
