// Package server serves the app, the streams of tiles and a scene's models over HTTP.
package server

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"strconv"

	"gnomon/globe"
	"gnomon/internal/memo"
	"gnomon/internal/site"
)

const responseCacheBytes = 64 << 20

// New returns the handler for a site and the built files of the app.
func New(data site.Site, app fs.FS) (http.Handler, error) {
	if _, err := fs.Stat(app, "viewer.wasm"); err != nil {
		return nil, errors.New("this binary was built without the viewer: build it with `make build`")
	}
	mux := http.NewServeMux()
	if err := addFiles(mux, app); err != nil {
		return nil, err
	}
	world := data.World
	config, err := json.Marshal(map[string]any{"imageryZoom": world.ImageryZoom, "credits": data.Credits, "views": data.Views})
	if err != nil {
		return nil, err
	}
	mux.Handle("GET /config.json", newResponse("application/json", config))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })

	addStream(mux, "elevation", func(tile globe.Address) *response {
		return newResponse(binaryType, world.Elevation.Grid(tile).Encode()).gzipped()
	})
	addStream(mux, "buildings", func(tile globe.Address) *response {
		if district := world.Buildings.Find(tile); district != nil {
			return newResponse(binaryType, district.Tile().Encode()).gzipped()
		}
		return nil
	})
	addStream(mux, "solids", func(tile globe.Address) *response {
		if district := world.Buildings.Find(tile); district != nil {
			placed := district.Solid()
			return newResponse(binaryType, placed.Encode()).gzipped()
		}
		return nil
	})
	addStream(mux, "imagery", func(tile globe.Address) *response {
		if picture := world.Picture(tile); picture != nil {
			return newResponse("image/jpeg", picture)
		}
		return nil
	})
	addModelFiles(mux, data.Files)
	return mux, nil
}

// addModelFiles serves what was read at start-up, so no request can name a file on disk.
func addModelFiles(mux *http.ServeMux, files map[string][]byte) {
	responses := map[string]*response{}
	for name, body := range files {
		responses["/"+name] = newResponse(binaryType, body)
	}
	mux.HandleFunc("GET /models/", func(w http.ResponseWriter, r *http.Request) {
		if found := responses[r.URL.Path]; found == nil {
			http.NotFound(w, r)
		} else {
			found.ServeHTTP(w, r)
		}
	})
}

// addStream serves the tiles that build makes; nil means that there is none.
func addStream(mux *http.ServeMux, name string, build func(globe.Address) *response) {
	cached := memo.New(responseCacheBytes, (*response).bytes, build)
	mux.HandleFunc("GET /tiles/"+name+"/{z}/{x}/{y}", func(w http.ResponseWriter, r *http.Request) {
		z, zErr := strconv.Atoi(r.PathValue("z"))
		x, xErr := strconv.Atoi(r.PathValue("x"))
		y, yErr := strconv.Atoi(r.PathValue("y"))
		tile := globe.Address{Z: z, X: x, Y: y}
		if errors.Join(zErr, xErr, yErr) != nil || !tile.Valid() {
			http.Error(w, "not a tile address", http.StatusBadRequest)
		} else if found := cached(tile); found == nil {
			http.NotFound(w, r)
		} else {
			found.ServeHTTP(w, r)
		}
	})
}
