// Package server serves the app, the streams of tiles and a scene's models over HTTP.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"gnomon/internal/server/site"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/web"
)

// Options configures a server, apart from its data.
type Options struct {
	// App is the built page and viewer.
	App fs.FS
	// Build identifies the binary, since another may make different tiles of the same data.
	Build string
	// Prefix is the path that everything is served under, such as /globe.
	Prefix string
	// Framers are the origins that may frame the pages, from ParseOrigins.
	Framers []string
}

// Version goes in the URL of everything that may be cached. Servers with the same binary and data agree on it.
func Version(data *site.Site, build string) string {
	return pyramid.Digest(nil, build, data.Edition)[:16]
}

// New returns the handler for a site. It keeps no state of a client between requests.
func New(data site.Site, options Options) (http.Handler, error) {
	if err := web.Check(options.App); err != nil {
		return nil, err
	}
	s := &server{ServeMux: http.NewServeMux(), version: Version(&data, options.Build)}
	config, err := json.Marshal(data.Config(s.version, data.World.Overlay.Extents()))
	if err := cmp.Or(err, s.addApp(options.App, options.Framers)); err != nil {
		return nil, err
	}
	s.serve("config.json", newResponse("application/json", config).gzipped())
	s.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	s.addStreams(data.World.Streams())
	s.addModelFiles(data.Files)
	s.addZones()
	s.addSearch(&data)
	s.addSun(data.Studies())
	return guarded(s, strings.TrimSuffix("/"+strings.Trim(options.Prefix, "/"), "/")), nil
}

type server struct {
	*http.ServeMux
	version string
}

// guarded refuses a request with a body, and strips the prefix from the path.
func guarded(inner http.Handler, prefix string) http.Handler {
	stripped := http.StripPrefix(prefix, inner)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch {
		case r.ContentLength != 0:
			w.Header().Set("Connection", "close")
			http.Error(w, "no request has a body", http.StatusRequestEntityTooLarge)
		case r.URL.Path == "/healthz":
			inner.ServeHTTP(w, r)
		case r.URL.Path == prefix: // the page's URLs are relative, so it needs the final slash
			http.Redirect(w, r, strings.TrimSuffix(prefix+"/?"+r.URL.RawQuery, "?"), http.StatusFound)
		default:
			stripped.ServeHTTP(w, r)
		}
	})
}

// addModelFiles serves what was read at start-up, so no request can name a file on disk.
func (s *server) addModelFiles(files map[string][]byte) {
	responses := map[string]*response{}
	for name, body := range files {
		responses["/"+name] = newResponse(binaryType, body)
	}
	s.HandleFunc("GET /models/", func(w http.ResponseWriter, r *http.Request) { s.send(w, r, responses[r.URL.Path]) })
}

// refuse answers with an error. The message shows none of the operator's paths or URLs.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case errors.Is(err, errBusy):
		w.Header().Set("Retry-After", "2")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case r.Context().Err() != nil: // the client has left
		http.Error(w, "the request was cancelled", http.StatusServiceUnavailable)
	case upstream.IsFailure(err):
		upstream.Log(err)
		http.Error(w, "a source did not answer", http.StatusBadGateway)
	default:
		slog.Error("request failed", "path", r.URL.Path, "cause", err)
		http.Error(w, "a source could not be read", http.StatusInternalServerError)
	}
}

const (
	maxHeaderBytes = 64 << 10
	// shutdownGrace is how long requests under way may take once the server is told to stop.
	shutdownGrace = 10 * time.Second
)

// Serve answers until the context ends, and then finishes the requests that are under way.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	s := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:    slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadTimeout: 10 * time.Second, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	slog.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if s.Shutdown(grace) != nil {
		slog.Warn("requests cut off", "after", shutdownGrace)
	}
	return nil
}
