// Command finetiles fills a folder with 32 × 32 tiles of hills at zoom 17, around 10.382° E, 47.02° N.
package main

import (
	"log"
	"math"
	"os"
	"path/filepath"

	"gnomon/globe"
	"gnomon/internal/tiling"
)

const zoom, tilesAcross = 17, 32

func main() {
	x, y := globe.MercatorOf(10.382, 47.02)
	middle := globe.AddressAt(zoom, x, y)
	for i := range tilesAcross * tilesAcross {
		east, south := i%tilesAcross, i/tilesAcross
		tile := globe.Address{Z: zoom, X: middle.X + east - tilesAcross/2, Y: middle.Y + south - tilesAcross/2}
		if err := write(filepath.Join(os.Args[1], tile.String()+".png"), east, south); err != nil {
			log.Fatal(err)
		}
	}
}

func write(path string, east, south int) error {
	file, err := tiling.EncodeTerrarium(func(column, row int) float64 {
		x, y := float64(east*globe.TileCells+column), float64(south*globe.TileCells+row)
		heightM := 1800 + 200*math.Sin(x/700)*math.Cos(y/900) + 8*math.Sin(x/37+y/53)
		return math.Round(16*heightM) / 16
	})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o644)
}
