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
	"time"

	"github.com/klauspost/compress/gzip"
)

const binaryType = "application/octet-stream"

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
	r.bodies["gzip"] = packed.Bytes()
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

func (r *response) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	header, encoding := w.Header(), ""
	for _, offered := range []string{"br", "gzip"} {
		if r.bodies[offered] != nil && strings.Contains(request.Header.Get("Accept-Encoding"), offered) {
			encoding = offered
			header.Set("Content-Encoding", encoding)
			break
		}
	}
	header.Set("Content-Type", r.contentType)
	header.Set("Content-Length", strconv.Itoa(len(r.bodies[encoding])))
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", `"`+r.hash+encoding+`"`)
	// The same address may serve other data after a restart.
	header.Set("Cache-Control", "no-cache")
	http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(r.bodies[encoding]))
}

// addFiles serves the app's files, with the .br and .gz that the build made of each.
func addFiles(mux *http.ServeMux, app fs.FS) error {
	names, err := fs.Glob(app, "*.br")
	if err != nil {
		return err
	}
	for _, name := range names {
		name = strings.TrimSuffix(name, ".br")
		body, err := fs.ReadFile(app, name)
		if err != nil {
			return err
		}
		file := newResponse(mime.TypeByExtension(path.Ext(name)), body)
		for encoding, extension := range map[string]string{"br": ".br", "gzip": ".gz"} {
			if file.bodies[encoding], err = fs.ReadFile(app, name+extension); err != nil {
				return err
			}
		}
		mux.Handle("GET /"+strings.Replace(name, "index.html", "{$}", 1), file)
	}
	return nil
}
