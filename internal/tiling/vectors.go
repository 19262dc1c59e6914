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
	// The base map is painted from the zoom where roads begin to show to the one where a pixel is half a metre.
	firstPaintedZoom = 9
	lastPaintedZoom  = 18
	// UsualVectorZoom is where most pyramids of vector tiles end.
	UsualVectorZoom = 14
	// deepestVectorZoom has every building of every schema.
	deepestVectorZoom = 16
)

// PyramidOpener returns a pyramid that may not be open yet.
type PyramidOpener = func(context.Context) (*pyramid.Pyramid, error)

// Vectors is a pyramid of vector tiles: a source of a base map, and of buildings at its last zoom.
type Vectors struct {
	extent globe.Extent
	open   PyramidOpener
	// schema is nil for a base map alone. Until it is verified against a sample, each tile is checked against it.
	schema   *mvt.Schema
	verified bool
	// content is never nil, except with an error.
	content memo.Func[globe.Address, *mvt.Content]
}

// LazyVectors returns worldwide vector tiles, whose pyramid is opened when it is first needed.
func LazyVectors(open PyramidOpener, schema *mvt.Schema) *Vectors {
	v := &Vectors{extent: globe.Extent{Area: globe.Everywhere, LastZoom: UsualVectorZoom}, open: open, schema: schema}
	v.content = memo.New(vectorCacheBytes, (*mvt.Content).Bytes, v.read)
	return v
}

// OpenVectors checks that a pyramid holds vector tiles. With a nil schema they give only a base map. With one, the
// error names the option to add if the buildings or their heights cannot be found.
func OpenVectors(ctx context.Context, p *pyramid.Pyramid, schema *mvt.Schema) (*Vectors, error) {
	err := p.Sample(ctx, func(_ globe.Address, data []byte) error {
		_, err := mvt.Unmarshal(data)
		return err
	})
	if err != nil {
		return nil, err
	}
	v := LazyVectors(func(context.Context) (*pyramid.Pyramid, error) { return p, nil }, schema)
	v.extent = p.Extent
	v.extent.LastZoom, err = p.FindLastZoom(ctx, UsualVectorZoom, deepestVectorZoom)
	if err != nil || schema == nil {
		v.verified = true
		return v, err
	}
	if v.extent.LastZoom < scene.MinContentZoom {
		return nil, errors.New(
			"its tiles end above zoom 12, too coarse for buildings; --imagery would paint a base map from them")
	}
	return v, v.verifySchema(ctx, *p)
}

// verifySchema checks the schema against a few tiles of the last zoom, if those have any buildings.
func (v *Vectors) verifySchema(ctx context.Context, deepest pyramid.Pyramid) error {
	const enoughBuildings = 200
	deepest.FirstZoom, deepest.LastZoom = v.extent.LastZoom, v.extent.LastZoom
	var sample mvt.Sample
	// A tile that cannot be read is an error when it is needed.
	_ = deepest.Sample(ctx, func(_ globe.Address, data []byte) error {
		layers, _ := mvt.Unmarshal(data)
		sample.Add(layers, v.schema)
		if len(sample.Buildings) < enoughBuildings {
			return errors.New("more tiles are wanted")
		}
		return sample.Check(v.schema)
	})
	v.verified = len(sample.Buildings) > 0
	return cmp.Or(ctx.Err(), sample.Check(v.schema))
}

// read fails for a tile that cannot be used. To skip it would light the streets that its buildings shade.
func (v *Vectors) read(ctx context.Context, tile globe.Address) (*mvt.Content, error) {
	p, err := v.open(ctx)
	if err != nil {
		return nil, err
	}
	content := &mvt.Content{}
	data, err := p.Read(ctx, tile)
	if data != nil {
		content, err = v.decode(tile, data)
	}
	if err != nil && !upstream.IsFailure(err) { // a host's failure names the host
		err = fmt.Errorf("%s: %w", p.Name, err)
	}
	return content, err
}

func (v *Vectors) decode(tile globe.Address, data []byte) (*mvt.Content, error) {
	layers, err := mvt.Unmarshal(data)
	if err != nil {
		return nil, err
	}
	if tile.Z < v.extent.LastZoom {
		return layers.Content(tile, nil)
	}
	if !v.verified {
		if err := layers.CheckSingleTile(v.schema); err != nil {
			return nil, err
		}
	}
	return layers.Content(tile, v.schema)
}

// Extent implements ImageLayer. It starts two zooms above the first, where an image takes sixteen tiles.
func (v *Vectors) Extent() globe.Extent {
	firstZoom := max(v.extent.FirstZoom-2, firstPaintedZoom)
	return globe.Extent{Area: v.extent.Snapped(v.extent.LastZoom), FirstZoom: firstZoom, LastZoom: lastPaintedZoom}
}

func (v *Vectors) render(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	// A vector tile has the detail of an image of 512 pixels.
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
