package server

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"gnomon/globe"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/memo"
)

const (
	responseCacheBytes = 80 << 20
	// Each stream makes this many tiles at once, so that one slow source holds up no other, and lets so many wait.
	buildsAtOnce = 8
	maxWaiting   = 512
)

var errBusy = errors.New("the server is busy")

// stream is one with its queue.
type stream struct {
	build   tiling.Stream
	slots   chan struct{}
	waiting atomic.Int32
}

func (s *stream) respond(ctx context.Context, tile globe.Address) (*response, error) {
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) > maxWaiting {
		return nil, errBusy
	}
	select {
	case s.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { <-s.slots }()
	body, err := s.build(ctx, tile)
	if body == nil {
		return nil, err
	}
	if kind := http.DetectContentType(body); kind == "image/png" || kind == "image/jpeg" {
		return newResponse(kind, body), nil
	}
	return newResponse(binaryType, body).gzipped(), nil
}

type tileKey struct {
	stream *stream
	tile   globe.Address
}

func (s *server) addStreams(streams map[string]tiling.Stream) {
	cached := memo.New(responseCacheBytes, (*response).bytes, func(ctx context.Context, key tileKey) (*response, error) { return key.stream.respond(ctx, key.tile) })
	for name, build := range streams {
		queue, prefix := &stream{build: build, slots: make(chan struct{}, buildsAtOnce)}, "/tiles/"+name+"/"
		s.HandleFunc("GET "+prefix, func(w http.ResponseWriter, r *http.Request) {
			tile, valid := parseAddress(r.URL.Path[len(prefix):])
			if !valid {
				http.Error(w, "not a tile address", http.StatusBadRequest)
			} else if found, err := cached(r.Context(), tileKey{queue, tile}); err != nil {
				refuse(w, r, err)
			} else {
				s.send(w, r, found)
			}
		})
	}
}

func parseAddress(text string) (tile globe.Address, valid bool) {
	for _, number := range [...]*int{&tile.Z, &tile.X, &tile.Y} {
		var part string
		var err error
		part, text, _ = strings.Cut(text, "/")
		if *number, err = strconv.Atoi(part); err != nil {
			return tile, false
		}
	}
	return tile, text == "" && tile.Valid()
}
