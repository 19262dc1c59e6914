package pyramid

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/upstream"
)

// template reads tiles on the web, each at an address of its own.
type template struct {
	*Pyramid
	web *upstream.Client
	// pattern is asked at each read, since it may change.
	pattern   func(context.Context) (string, error)
	fromSouth bool

	// witness is a tile that the host has served.
	witness  atomic.Pointer[globe.Address]
	searches memo.Flights[struct{}, struct{}]
}

func openTemplate(
	ctx context.Context, pattern func(context.Context) (string, error), scheme string, web *upstream.Client,
) (*Pyramid, error) {
	first, err := pattern(ctx)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(first, "{z}") || !strings.Contains(first, "{x}") || !strings.Contains(first, "y}") {
		return nil, errors.New("a template needs {z}, {x} and either {y} or {-y}")
	}
	// The query is left out: the edition is public, and a short key could be guessed from it.
	withoutQuery, _, _ := strings.Cut(first, "?")
	p := &Pyramid{Edition: digest(withoutQuery), remote: true}
	p.Extent = globe.Extent{Area: globe.Everywhere, LastZoom: assumedLastZoom}
	t := &template{Pyramid: p, web: web, pattern: pattern, fromSouth: scheme == "tms"}
	p.read = t.download
	return p, nil
}

func (t *template) address(pattern string, tile globe.Address) string {
	row := tile.Y
	if t.fromSouth {
		row = flipped(tile).Y
	}
	return strings.NewReplacer(
		"{z}", strconv.Itoa(tile.Z),
		"{x}", strconv.Itoa(tile.X),
		"{y}", strconv.Itoa(row),
		"{-y}", strconv.Itoa(flipped(tile).Y),
		"{s}", "a",
	).Replace(pattern)
}

func (t *template) download(ctx context.Context, tile globe.Address) ([]byte, error) {
	pattern, err := t.pattern(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := t.web.Get(ctx, upstream.Request{
		URL:         t.address(pattern, tile),
		MaxAge:      tileMaxAge,
		Check:       checkWhole,
		OpenEnded:   IsVector,
		ConfirmMiss: func(ctx context.Context, status int) error { return t.confirmMiss(ctx, pattern, tile, status) },
	})
	if reply.Body != nil && t.witness.Load() == nil {
		t.witness.Store(&tile)
	}
	return reply.Body, err
}

// confirmMiss believes that a tile is missing only if the host goes on to serve another. A bucket answers 403
// for a missing tile and for a bad key alike, and any host 404 for every tile of a folder that has moved.
func (t *template) confirmMiss(ctx context.Context, pattern string, missed globe.Address, status int) error {
	if status == http.StatusNotFound && t.Believes404 {
		return nil
	}
	if t.witness.Load() == nil {
		_, err := t.searches.Do(ctx, struct{}{}, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, t.findWitness(ctx, pattern)
		})
		if err != nil {
			return err
		}
	}
	suspect := "the address"
	if status == http.StatusForbidden {
		suspect = "the key"
	}
	cause := fmt.Errorf("status %d for every tile, so %s is wrong or %w", status, suspect, errNoTilesThere)
	if t.IsGlobal() {
		cause = fmt.Errorf("status %d for every tile, so %s is wrong or %w", status, suspect, errNoTopTiles)
	}
	if witness := t.witness.Load(); witness != nil {
		served, err := t.web.Exists(ctx, t.address(pattern, *witness))
		if err != nil || served && *witness != missed {
			return err
		}
		cause = fmt.Errorf("status %d even for a tile that it had: check %s", status, suspect)
	}
	return upstream.FailureAt(t.address(pattern, missed), cause)
}

// findWitness tries the tiles that opening the pyramid would, until the host serves one.
func (t *template) findWitness(ctx context.Context, pattern string) error {
	candidates := t.likelyTiles()
	if t.IsGlobal() && t.Count(t.FirstZoom) <= maxTopTiles {
		candidates = nil
		for zoom := t.FirstZoom; zoom <= max(t.FirstZoom, 2); zoom++ {
			candidates = slices.AppendSeq(candidates, t.Tiles(zoom))
		}
	}
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(4)
	for _, tile := range candidates {
		tries.Go(func() error {
			if t.witness.Load() != nil {
				return nil
			}
			served, err := t.web.Exists(ctx, t.address(pattern, tile))
			if served {
				t.witness.CompareAndSwap(nil, &tile)
			}
			return err
		})
	}
	return tries.Wait()
}
