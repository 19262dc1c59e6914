package xyz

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
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
)

// template is a pyramid.Reader of tiles on the web.
type template struct {
	*pyramid.Pyramid
	web     *upstream.Client
	pattern func(context.Context) (string, error)
	scheme  pyramid.Scheme

	// known is a tile that the host has served.
	known    atomic.Pointer[globe.Address]
	searches memo.Flights[struct{}, struct{}]
}

// OpenURL opens a URL template. It calls pattern for the template at each read, since that may change.
func OpenURL(
	ctx context.Context, pattern func(context.Context) (string, error), scheme pyramid.Scheme, web *upstream.Client,
) (*pyramid.Pyramid, error) {
	first, err := pattern(ctx)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(first, "{z}") || !strings.Contains(first, "{x}") || !strings.Contains(first, "y}") {
		return nil, errors.New("a template needs {z}, {x} and either {y} or {-y}")
	}
	// The query is left out: the edition is public, and a short key could be guessed from it.
	withoutQuery, _, _ := strings.Cut(first, "?")
	p := &pyramid.Pyramid{Edition: pyramid.Digest(nil, withoutQuery), Remote: true}
	p.Extent = globe.Extent{Area: globe.Everywhere, LastZoom: pyramid.AssumedLastZoom}
	p.Reader = &template{Pyramid: p, web: web, pattern: pattern, scheme: scheme}
	return p, nil
}

func (t *template) address(pattern string, tile globe.Address) string {
	return strings.NewReplacer(
		"{z}", strconv.Itoa(tile.Z),
		"{x}", strconv.Itoa(tile.X),
		"{y}", strconv.Itoa(t.scheme.Convert(tile).Y),
		"{-y}", strconv.Itoa(pyramid.TMS.Convert(tile).Y),
		"{s}", "a",
	).Replace(pattern)
}

func (t *template) ReadTile(ctx context.Context, tile globe.Address) ([]byte, error) {
	pattern, err := t.pattern(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := t.web.Get(ctx, upstream.Request{
		URL:         t.address(pattern, tile),
		MaxAge:      pyramid.MaxTileAge,
		Check:       pyramid.CheckWhole,
		OpenEnded:   pyramid.IsVector,
		ConfirmMiss: func(ctx context.Context, status int) error { return t.confirmMiss(ctx, pattern, tile, status) },
	})
	if reply.Body != nil {
		t.known.CompareAndSwap(nil, &tile)
	}
	return reply.Body, err
}

// confirmMiss accepts that a tile is missing only if the host still serves another. A bucket answers 403 both for a
// missing tile and for a bad key, and any host answers 404 for every tile of a folder that has moved.
func (t *template) confirmMiss(ctx context.Context, pattern string, missed globe.Address, status int) error {
	if status == http.StatusNotFound && t.Trusts404 {
		return nil
	}
	if t.known.Load() == nil {
		_, err := t.searches.Do(ctx, struct{}{}, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, t.findKnownTile(ctx, pattern)
		})
		if err != nil {
			return err
		}
	}
	suspect := "the address"
	if status == http.StatusForbidden {
		suspect = "the key"
	}
	noTiles := pyramid.ErrNoTilesInBounds
	if t.IsGlobal() {
		noTiles = pyramid.ErrNoTopTiles
	}
	cause := fmt.Errorf("status %d for every tile, so %s is wrong or %w", status, suspect, noTiles)
	if known := t.known.Load(); known != nil {
		served, err := t.web.Exists(ctx, t.address(pattern, *known))
		if err != nil || served && *known != missed {
			return err
		}
		cause = fmt.Errorf("status %d even for a tile that it had: check %s", status, suspect)
	}
	return upstream.FailureAt(t.address(pattern, missed), cause)
}

// findKnownTile tries the tiles that opening the pyramid would, until the host serves one.
func (t *template) findKnownTile(ctx context.Context, pattern string) error {
	candidates := t.LikelyTiles()
	if t.IsGlobal() && t.Count(t.FirstZoom) <= pyramid.MaxTopTiles {
		candidates = nil
		for zoom := t.FirstZoom; zoom <= max(t.FirstZoom, 2); zoom++ {
			candidates = slices.AppendSeq(candidates, t.Tiles(zoom))
		}
	}
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(4)
	for _, tile := range candidates {
		tries.Go(func() error {
			if t.known.Load() != nil {
				return nil
			}
			served, err := t.web.Exists(ctx, t.address(pattern, tile))
			if served {
				t.known.CompareAndSwap(nil, &tile)
			}
			return err
		})
	}
	return tries.Wait()
}
