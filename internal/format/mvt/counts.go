package mvt

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/paulmach/protoscan"
)

// These bound a tile. The densest of Paris has 23,000 features, and a crowded slum's has some 70,000 buildings.
const (
	maxFeatures = 300_000
	maxShapes   = 400_000
	maxPoints   = 2_500_000
	maxValues   = 1_000_000
	// maxTagBytes is that of the indices of keys and values, which take two or three for each property.
	maxTagBytes = 10_000_000
)

var errCutShort = errors.New("the vector tile is damaged: a shape is cut short")

// counts is what a tile asks the decoder to make room for. Shapes are rings, lines and sets of points.
type counts struct {
	features, shapes, points, values, tagBytes int
}

// checkCounts refuses a tile that holds too much, or claims more points than it has. A few kilobytes may unpack
// to millions of shapes, and running out of memory cannot be recovered from.
func checkCounts(tile []byte) error {
	const layerField = 3
	var c counts
	return eachField(tile, func(number int, layer []byte) error {
		if number != layerField {
			return nil
		}
		c.values++ // its name
		if err := c.check(); err != nil {
			return err
		}
		return eachField(layer, c.addToLayer)
	})
}

func (c *counts) addToLayer(number int, data []byte) error {
	const featureField = 2
	if number != featureField {
		c.values++
		return c.check()
	}
	c.features++
	if err := eachField(data, c.addToFeature); err != nil {
		return err
	}
	return c.check()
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
	for owed := uint64(0); len(commands) > 0 || owed > 0; {
		number, length := binary.Uvarint(commands)
		if length <= 0 {
			return errCutShort
		}
		commands = commands[length:]
		switch {
		case owed > 0:
			owed--
			c.points += int(owed % 2)
		case number&7 == moveTo:
			c.shapes++
			fallthrough
		case number&7 != closePath:
			owed = 2 * (number >> 3)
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

// eachField passes over the fields that are plain numbers.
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
