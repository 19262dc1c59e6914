package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"gnomon/globe"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
)

// DefaultOnlineVectors is where Options.Online gets buildings and the base map. Its terms forbid bulk download.
const DefaultOnlineVectors = "https://tiles.openfreemap.org/planet"

// service is a source that --online adds. Its address may be replaced by a mirror's, or by another of its kind.
type service struct {
	flag, address, credit string
}

var (
	terrainService = service{"--online-terrain", "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp#maxzoom=17", "© Mapterhorn (mapterhorn.com/attribution)"}
	vectorService  = service{"--online-vectors", DefaultOnlineVectors, "OpenFreeMap © OpenMapTiles © OpenStreetMap contributors"}
)

// surfaceModelZoom is where the worldwide terrain ends, which is Copernicus GLO-30. Deeper tiles are national surveys.
const surfaceModelZoom = 12

// addOnline contacts no host: the server must start, and serve what it has cached, while they are down.
func (o *opener) addOnline() error {
	if !o.Online {
		if o.OnlineTerrain+o.OnlineVectors != "" {
			return errors.New("--online-terrain, --online-vectors and --online-search need --online")
		}
		return nil
	}
	if err := o.useCache(); err != nil {
		return err
	}
	openTerrain, terrainErr := o.worldwide(terrainService, o.OnlineTerrain)
	openVectors, vectorErr := o.worldwide(vectorService, o.OnlineVectors)
	o.lay(tiling.Later(func(ctx context.Context) (*tiling.HeightSource, error) {
		p, err := openTerrain(ctx)
		if err != nil {
			return nil, err
		}
		return tiling.OpenHeights(ctx, p, tiling.HeightOptions{SurfaceModelZoom: surfaceModelZoom})
	}))
	vectorErr = cmp.Or(vectorErr, o.addOnlineVectors(openVectors))
	return cmp.Or(terrainErr, vectorErr)
}

// worldwide returns what opens a service when it is first needed.
func (o *opener) worldwide(s service, replacement string) (func(context.Context) (*pyramid.Pyramid, error), error) {
	source, err := pyramid.ParseSource(cmp.Or(replacement, s.address))
	if err == nil && !source.IsURL() {
		err = errors.New("it must be a URL")
	}
	if err != nil {
		return nil, flagError(s.flag, source.Name(), err)
	}
	withoutQuery, _, _ := strings.Cut(source.Location, "?")
	o.note(withoutQuery, cmp.Or(source.Credit(), s.credit))
	source.Trust(globe.Everywhere)
	return memo.Once(func(ctx context.Context) (*pyramid.Pyramid, error) {
		p, err := pyramid.Open(ctx, source, o.web)
		if err != nil && !upstream.IsFailure(err) && ctx.Err() == nil {
			slog.Warn("service unusable", "flag", s.flag, "cause", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.flag, err)
		}
		p.Believes404 = true
		return p, nil
	}), nil
}
