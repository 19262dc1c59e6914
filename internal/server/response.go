package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"gnomon/web"
)

const (
	binaryType = "application/octet-stream"
	// A day, and not for ever: a source on the web may change with nothing to tell by.
	versionedCaching = "public, max-age=86400"
)

// response is a body that is ready to send, in each of its encodings.
type response struct {
	contentType, hash string
	bodies            map[string][]byte // by Content-Encoding; the plain one is ""
}

func newResponse(contentType string, body []byte) *response {
	hash := sha256.Sum256(body)
	return &response{contentType, fmt.Sprintf("%x", hash[:12]), map[string][]byte{"": body}}
}

func (r *response) gzipped() *response {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(r.bodies[""]) // a buffer takes every write
	_ = packer.Close()
	r.bodies["gzip"] = bytes.Clone(packed.Bytes())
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

func (s *server) serving(found *response) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { s.send(w, r, found) }
}

// send answers 404 for nil.
func (s *server) send(w http.ResponseWriter, request *http.Request, found *response) {
	// During a change-over, a copy may be asked for another's version, and must not be cached as that.
	header, caching := w.Header(), "no-cache"
	if version, _ := strings.CutPrefix(request.URL.RawQuery, "v="); version == s.version {
		caching = versionedCaching
	}
	if header["Cache-Control"] = []string{caching}; found == nil {
		http.NotFound(w, request)
		return
	}
	encoding, accepted := "", request.Header.Get("Accept-Encoding")
	for _, offered := range [...]string{"br", "gzip"} {
		if encoding == "" && found.bodies[offered] != nil && strings.Contains(accepted, offered) {
			encoding = offered
		}
	}
	tag, body := `"`+found.hash+encoding+`"`, found.bodies[encoding]
	header["Etag"] = []string{tag}
	header["Vary"] = append(header["Vary"], "Accept-Encoding")
	if strings.Contains(request.Header.Get("If-None-Match"), tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	if encoding != "" {
		header["Content-Encoding"] = []string{encoding}
	}
	header["Content-Type"], header["Content-Length"] = []string{found.contentType}, []string{strconv.Itoa(len(body))}
	_, _ = w.Write(body) // a client that has gone needs nothing more
}

// addApp serves the app's files, with the .br and .gz that the build made of each.
func (s *server) addApp(app fs.FS, framers []string) error {
	files, err := web.Read(app, s.version)
	for name, body := range files {
		file := newResponse(mime.TypeByExtension(path.Ext(name)), body)
		if route := map[string]string{web.Page: "GET /{$}", web.Widget: "GET /embed"}[name]; route != "" {
			s.Handle(route, framedBy(framers, s.serving(file.gzipped())))
			continue
		}
		for encoding, extension := range map[string]string{"br": ".br", "gzip": ".gz"} {
			if file.bodies[encoding], err = fs.ReadFile(app, name+extension); err != nil {
				return err
			}
		}
		s.Handle("GET /"+name, s.serving(file))
	}
	return err
}
