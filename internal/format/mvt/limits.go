package mvt

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/paulmach/protoscan"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
)

// The limits of one tile. The densest tile of Paris has 23,000 features, and one of a slum about 70,000 buildings.
const (
	maxFeatures = 300_000
	maxShapes   = 400_000
	maxPoints   = 2_500_000
	maxValues   = 1_000_000
	// maxTagBytes limits the indices of keys and values, which take two or three bytes for each property.
	maxTagBytes = 10_000_000
)

// counts is what the decoder would have to allocate for a tile. A shape is a ring, a line or a set of points.
type counts struct {
	features, shapes, points, values, tagBytes int
}

// checkCounts scans a tile before it is decoded, and rejects one that is too large or declares more points than it has.
// A few kilobytes may decompress to millions of shapes, and Go cannot recover from running out of memory.
func checkCounts(tile []byte) error {
	const layerField = 3
	var c counts
	return eachField(tile, func(number int, layer []byte) error {
		if number != layerField {
			return nil
		}
		c.values++ // its name
		return cmp.Or(c.check(), eachField(layer, c.addToLayer))
	})
}

func (c *counts) addToLayer(number int, data []byte) error {
	const featureField = 2
	if number != featureField {
		c.values++
		return c.check()
	}
	c.features++
	return cmp.Or(eachField(data, c.addToFeature), c.check())
}

func (c *counts) addToFeature(number int, data []byte) error {
	const tagsField, geometryField = 2, 4
	switch number {
	case tagsField:
		c.tagBytes += len(data)
	case geometryField:
		return c.addCommands(data)
	}
	return nil
}

func (c *counts) addCommands(commands []byte) error {
	const moveTo, closePath = 1, 7
	for parametersLeft := uint64(0); len(commands) > 0 || parametersLeft > 0; {
		number, length := binary.Uvarint(commands)
		if length <= 0 {
			return errors.New("the vector tile is damaged: a shape is cut short")
		}
		commands = commands[length:]
		switch {
		case parametersLeft > 0:
			parametersLeft--
			c.points += int(parametersLeft % 2)
		case number&7 == moveTo:
			c.shapes++
			fallthrough
		case number&7 != closePath:
			parametersLeft = 2 * (number >> 3)
		}
	}
	return nil
}

func (c *counts) check() error {
	switch {
	case c.features > maxFeatures:
		return tooMany(maxFeatures, "features")
	case c.shapes > maxShapes:
		return tooMany(maxShapes, "rings and lines")
	case c.points > maxPoints:
		return tooMany(maxPoints, "corners")
	case c.values > maxValues:
		return tooMany(maxValues, "names and values")
	case c.tagBytes > maxTagBytes:
		return tooMany(maxTagBytes, "bytes of properties")
	}
	return nil
}

func tooMany(limit int, what string) error {
	return fmt.Errorf("the vector tile has more than %d %s; cut the tiles to a deeper zoom", limit, what)
}

// eachField visits the length-delimited fields of a protobuf message, and skips the others.
func eachField(message []byte, use func(number int, data []byte) error) error {
	fields := protoscan.New(message)
	for fields.Next() {
		if fields.WireType() != protoscan.WireTypeLengthDelimited {
			fields.Skip()
			continue
		}
		data, err := fields.Bytes()
		if err == nil {
			err = use(fields.FieldNumber(), data)
		}
		if err != nil {
			return err
		}
	}
	return fields.Err()
}

// checkCrowding rejects a tile whose buildings would take minutes to mesh or to ray cast.
func (c *Content) checkCrowding(tile globe.Address) error {
	const (
		// maxStacked limits the pieces in one grid cell. A tower mapped in full detail has some hundreds of parts.
		maxStacked = 2000
		cellM      = 10
		// In a dense city, the buildings' bounding boxes cover the tile about once.
		maxCoverage = 200
		// Triangulating a tangled roof takes quadratic time, as does matching the spans on a tile's edge.
		maxSquaredCorners = 10 * footprints.MaxCorners * footprints.MaxCorners
		maxSpans          = 10_000
	)
	cellsPerTile := tile.WidthM() / cellM
	stacked := map[[2]int]int{}
	var covered, squaredCorners float64
	for _, p := range c.pieces {
		bounds := p.inTile()
		corners := float64(p.corners())
		cell := [2]int{int(bounds.Left * cellsPerTile), int(bounds.Top * cellsPerTile)}
		stacked[cell]++
		covered += (bounds.Right - bounds.Left) * (bounds.Bottom - bounds.Top)
		squaredCorners += corners * corners
		if stacked[cell] > maxStacked || covered > maxCoverage {
			return errors.New("too many of the vector tile's buildings lie on top of each other")
		}
	}
	if squaredCorners > maxSquaredCorners {
		return errors.New("too many of the vector tile's buildings have thousands of corners")
	}
	if slices.ContainsFunc(c.spans[:], func(spans []*edgeSpan) bool { return len(spans) > maxSpans }) {
		return tooMany(maxSpans, "buildings on one edge")
	}
	return nil
}
