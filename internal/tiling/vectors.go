package tiling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"gnomon/globe"
	"gnomon/internal/format/mvt"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/scene"
)

const (
	vectorCacheBytes = 48 << 20
	// The base map is painted from where roads begin to show to where a pixel is half a metre.
	firstPaintedZoom = 9
	lastPaintedZoom  = 18
	// UsualVectorZoom is where most pyramids of vector tiles end.
	UsualVectorZoom = 14
	// deepestVectorZoom has every building of every schema.
	deepestVectorZoom = 16
)

var errTooCoarse = errors.New(
	"its tiles end above zoom 12, too coarse for buildings; --imagery would paint a base map from them")

type pyramidOpener = func(context.Context) (*pyramid.Pyramid, error)

// Vectors is a pyramid of vector tiles: a source of buildings, and of a base map.
type Vectors struct {
	extent globe.Extent
	// content is never nil, but for an error.
	content func(context.Context, globe.Address) (*mvt.Content, error)
}

// OpenVectors checks that a pyramid holds vector tiles, to paint a base map from.
func OpenVectors(ctx context.Context, p *pyramid.Pyramid) (*Vectors, error) {
	extent, err := vectorExtent(ctx, p)
	if err != nil {
		return nil, err
	}
	return newVectors(extent, opened(p), nil, true), nil
}

// OpenBuildings is OpenVectors for a source of buildings too. It asks for an option if it cannot tell where they are.
func OpenBuildings(ctx context.Context, p *pyramid.Pyramid, schema mvt.Schema) (*Vectors, error) {
	extent, err := vectorExtent(ctx, p)
	if err != nil {
		return nil, err
	}
	if extent.LastZoom < scene.MinContentZoom {
		return nil, errTooCoarse
	}
	deepest := *p
	deepest.FirstZoom = extent.LastZoom
	deepest.LastZoom = extent.LastZoom
	judged, err := judgeSchema(ctx, &deepest, &schema)
	if err != nil {
		return nil, err
	}
	return newVectors(extent, opened(p), &schema, judged), nil
}

func opened(p *pyramid.Pyramid) pyramidOpener {
	return func(context.Context) (*pyramid.Pyramid, error) { return p, nil }
}

func vectorExtent(ctx context.Context, p *pyramid.Pyramid) (globe.Extent, error) {
	err := p.Samples(ctx, func(sample pyramid.Sample) error {
		if _, err := mvt.Unmarshal(sample.Data); err != nil {
			return fmt.Errorf("tile %s: %w", sample.Address, err)
		}
		return nil
	})
	extent := p.Extent
	if err == nil {
		extent.LastZoom, err = p.FindLastZoom(ctx, UsualVectorZoom, deepestVectorZoom)
	}
	return extent, err
}

// judgeSchema reads a few tiles, and reports whether they had any buildings to judge by.
func judgeSchema(ctx context.Context, p *pyramid.Pyramid, schema *mvt.Schema) (judged bool, err error) {
	const enoughBuildings = 200
	var sample mvt.Sample
	// A tile that cannot be had is an error when it is needed.
	_ = p.Samples(ctx, func(tile pyramid.Sample) error {
		layers, _ := mvt.Unmarshal(tile.Data)
		sample.Add(layers, schema)
		if len(sample.Buildings) < enoughBuildings {
			return errors.New("more tiles are wanted")
		}
		return sample.Check(schema)
	})
	return len(sample.Buildings) > 0, cmp.Or(ctx.Err(), sample.Check(schema))
}

// NewVectors takes an extent on trust, so that the pyramid need not be open yet.
func NewVectors(extent globe.Extent, open pyramidOpener, schema mvt.Schema) *Vectors {
	return newVectors(extent, open, &schema, false)
}

// newVectors gives no buildings if the schema is nil. Unless that has been judged, each tile is.
func newVectors(extent globe.Extent, open pyramidOpener, schema *mvt.Schema, judged bool) *Vectors {
	decode := func(tile globe.Address, data []byte) (*mvt.Content, error) {
		layers, err := mvt.Unmarshal(data)
		if err != nil {
			return nil, err
		}
		if tile.Z < extent.LastZoom {
			return layers.Content(tile, nil)
		}
		if !judged {
			if err := layers.CheckAlone(schema); err != nil {
				return nil, err
			}
		}
		return layers.Content(tile, schema)
	}
	read := func(ctx context.Context, tile globe.Address) (*mvt.Content, error) {
		p, err := open(ctx)
		if err != nil {
			return nil, err
		}
		content := &mvt.Content{}
		data, err := p.Read(ctx, tile)
		if data != nil {
			content, err = decode(tile, data)
		}
		// Passing a tile over would light streets that its buildings shade.
		if upstream.IsFailure(err) {
			return nil, err // it names the host
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		return content, nil
	}
	return &Vectors{extent, memo.New(vectorCacheBytes, (*mvt.Content).Bytes, read)}
}

func (v *Vectors) buildingZoom() int { return v.extent.LastZoom }

// Extent implements PictureLayer. Two zooms above the first, a picture takes sixteen tiles.
func (v *Vectors) Extent() globe.Extent {
	return globe.Extent{Area: v.extent.Snapped(v.extent.LastZoom), FirstZoom: max(v.extent.FirstZoom-2, firstPaintedZoom), LastZoom: lastPaintedZoom}
}

func (v *Vectors) picture(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	// A vector tile has the detail of a picture of 512 pixels.
	zoom := min(max(tile.Z-1, v.extent.FirstZoom), v.extent.LastZoom)
	var contents []*mvt.Content
	for source := range tile.Area().Tiles(zoom) {
		content, err := v.content(ctx, source)
		if err != nil {
			return nil, err
		}
		contents = append(contents, content)
	}
	return mvt.Paint(tile, contents), nil
}
