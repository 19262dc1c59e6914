package vector

import (
	"encoding/binary"
	"errors"

	"github.com/paulmach/protoscan"
)

// checkCounts refuses a command that claims more points than follow it. The decoder would
// make room for them first, and running out of memory cannot be recovered from.
func checkCounts(tile []byte) error {
	const layers, features, geometry, closePath = 3, 2, 4, 7
	return eachField(tile, layers, func(layer []byte) error {
		return eachField(layer, features, func(feature []byte) error {
			return eachField(feature, geometry, func(commands []byte) error {
				for owed := uint64(0); len(commands) > 0 || owed > 0; {
					number, length := binary.Uvarint(commands)
					if commands = commands[max(length, 0):]; owed > 0 {
						owed--
					} else if number&7 != closePath {
						owed = 2 * (number >> 3)
					}
					if length <= 0 {
						return errors.New("the vector tile is damaged: a shape is cut short")
					}
				}
				return nil
			})
		})
	})
}

func eachField(message []byte, number int, use func([]byte) error) error {
	fields := protoscan.New(message)
	for fields.Next() {
		if fields.FieldNumber() != number {
			fields.Skip()
			continue
		}
		data, err := fields.Bytes()
		if err == nil {
			err = use(data)
		}
		if err != nil {
			return err
		}
	}
	return fields.Err()
}
