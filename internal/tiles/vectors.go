package tiles

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"

	"gnomon/globe"
	"gnomon/internal/memo"
	"gnomon/internal/pyramid"
	"gnomon/internal/scene"
	"gnomon/internal/upstream"
	"gnomon/internal/vector"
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

// Vectors is a pyramid of vector tiles: a source of buildings, and of a base map.
type Vectors struct {
	extent globe.Extent
	// content is never nil, but for an error.
	content func(context.Context, globe.Address) (*vector.Content, error)
}

// OpenVectors checks that a pyramid holds vector tiles.
func OpenVectors(ctx context.Context, p *pyramid.Pyramid) (*Vectors, error) {
	err := p.Samples(ctx, func(sample pyramid.Sample) error {
		if _, err := vector.Decode(sample.Address, sample.Data); err != nil {
			return fmt.Errorf("tile %s: %w", sample.Address, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	extent := p.Extent
	if extent.LastZoom, err = p.FindLastZoom(ctx, UsualVectorZoom, deepestVectorZoom); err != nil {
		return nil, err
	}
	return NewVectors(extent, func(context.Context) (*pyramid.Pyramid, error) { return p, nil }), nil
}

// NewVectors takes an extent on trust, so that the pyramid need not be open yet.
func NewVectors(extent globe.Extent, open func(context.Context) (*pyramid.Pyramid, error)) *Vectors {
	return &Vectors{extent, memo.New(vectorCacheBytes, (*vector.Content).Bytes, func(ctx context.Context, tile globe.Address) (*vector.Content, error) {
		p, err := open(ctx)
		if err != nil {
			return nil, err
		}
		content := &vector.Content{}
		data, err := p.Read(ctx, tile)
		if data != nil {
			content, err = vector.Decode(tile, data)
		}
		// Passing a tile over would light streets that its buildings shade.
		if err != nil && !upstream.IsFailure(err) && ctx.Err() == nil {
			slog.Warn("vector tile unusable", "source", p.Name, "tile", tile, "cause", err)
		}
		return content, err
	})}
}

func (v *Vectors) buildingZoom() int { return v.extent.LastZoom }

// CheckBuildings says why the source cannot give any.
func (v *Vectors) CheckBuildings() error {
	if v.buildingZoom() < scene.FirstMeshZoom {
		return errors.New("its tiles end above zoom 12, too coarse for buildings; --imagery would paint a base map from them")
	}
	return nil
}

// Extent implements PictureLayer. Two zooms above the first, a picture takes sixteen tiles.
func (v *Vectors) Extent() globe.Extent {
	return globe.Extent{Area: v.extent.Snapped(v.extent.LastZoom), FirstZoom: max(v.extent.FirstZoom-2, firstPaintedZoom), LastZoom: lastPaintedZoom}
}

func (v *Vectors) picture(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	// A vector tile has the detail of a picture of 512 pixels.
	zoom := min(max(tile.Z-1, v.extent.FirstZoom), v.extent.LastZoom)
	var contents []*vector.Content
	for source := range tile.Area().Tiles(zoom) {
		content, err := v.content(ctx, source)
		if err != nil {
			return nil, err
		}
		contents = append(contents, content)
	}
	return vector.Paint(tile, contents), nil
}
