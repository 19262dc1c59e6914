package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
)

// DefaultOnlineVectors is where Options.Online gets buildings and the base map. Its terms forbid bulk download.
const DefaultOnlineVectors = "https://tiles.openfreemap.org/planet"

const (
	defaultOnlineTerrain = "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp#maxzoom=17"
	terrainCredit        = "© Mapterhorn (mapterhorn.com/attribution)"
	vectorsCredit        = "OpenFreeMap © OpenMapTiles © OpenStreetMap contributors"
	// surfaceModelZoom is the last of the worldwide terrain, Copernicus GLO-30. Deeper tiles are national DEMs.
	surfaceModelZoom = 12
)

// addOnline contacts no host: the server must start, and serve what it has cached, while they are down.
func (o *opener) addOnline() error {
	if !o.Online {
		if o.OnlineTerrain+o.OnlineVectors != "" {
			return errors.New("--online-terrain, --online-vectors and --online-search need --online")
		}
		return nil
	}
	if o.cache.Err != nil {
		return o.cache.Err
	}
	_, openTerrain, err := o.service("--online-terrain", cmp.Or(o.OnlineTerrain, defaultOnlineTerrain), terrainCredit)
	if err != nil {
		return err
	}
	o.layTerrain(tiling.LazyHeights(openTerrain, tiling.HeightOptions{SurfaceModelZoom: surfaceModelZoom}))

	const flag = "--online-vectors"
	source, openVectors, err := o.service(flag, cmp.Or(o.OnlineVectors, DefaultOnlineVectors), vectorsCredit)
	if err != nil {
		return err
	}
	schema, err := schemaOf(&source)
	if err != nil {
		return flagError(flag, source.Name(), err)
	}
	o.record(*schema, "")
	o.addVectors(tiling.LazyVectors(openVectors, schema))
	return nil
}

// service returns a function that opens a worldwide source when it is first needed.
func (o *opener) service(flag format.Role, address, credit string) (format.Source, tiling.PyramidOpener, error) {
	source, err := format.ParseSource(address)
	if err == nil && !source.IsURL() {
		err = errors.New("it must be a URL")
	}
	if err != nil {
		return source, nil, flagError(flag, source.Name(), err)
	}
	withoutQuery, _, _ := strings.Cut(source.Location, "?")
	o.record(withoutQuery, cmp.Or(source.Credit, credit))
	source.Area = cmp.Or(source.Area, new(globe.Everywhere)) // with stated bounds, its extent is not probed
	request := format.Request{Source: source, Role: flag, Cache: o.cache}
	return source, memo.Once(func(ctx context.Context) (*pyramid.Pyramid, error) {
		layer, err := openLayer(ctx, request)
		if err == nil {
			layer.Tiles.Trusts404 = true
			return layer.Tiles, nil
		}
		if !upstream.IsFailure(err) && ctx.Err() == nil {
			slog.Warn("service unusable", "flag", flag, "cause", err)
		}
		return nil, fmt.Errorf("%s: %w", flag, err)
	}), nil
}
