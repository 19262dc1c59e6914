package source_test

import (
	"context"
	"fmt"
	"log"

	"gnomon/globe"
	"gnomon/source"
)

// This opens a file of footprints whose heights are in feet, and walks the tileset down to its one building.
func ExampleOpen() {
	ctx := context.Background()
	data, err := source.Open(ctx, source.Options{Buildings: []string{"testdata/tower.geojson#unit=ft"}})
	if err != nil {
		log.Fatal(err)
	}
	for queue := []globe.Address{{}}; len(queue) > 0; queue = queue[1:] {
		tile, err := data.Tile(ctx, queue[0])
		if err != nil {
			log.Fatal(err)
		}
		for _, link := range tile.Links {
			queue = append(queue, link.Address)
		}
		for _, cluster := range tile.Clusters {
			for _, building := range cluster.Features {
				fmt.Printf("%.2f m tall\n", building.Prism.TopM)
			}
		}
	}
	// Output: 30.48 m tall
}

// An error names the source and the cause.
func ExampleOpen_error() {
	_, err := source.Open(context.Background(), source.Options{Terrain: []string{"dem.tif#unit=yards"}})
	fmt.Println(err)
	// Output: --terrain dem.tif: its option unit must be given as unit=m|cm|mm|ft|us-ft
}

// This descends to the most detailed grid at a place in the demo's Langtang valley, which has cells of 17 m.
func ExampleData_Grid() {
	ctx := context.Background()
	data, err := source.Open(ctx, source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	x, y := globe.MercatorOf(85.5, 28.16)
	for zoom := 0; ; zoom++ {
		grid, err := data.Grid(ctx, globe.AddressAt(zoom, x, y))
		if err != nil {
			log.Fatal(err)
		}
		if grid.Final {
			fmt.Printf("zoom %d, cells of %.0f m\n", zoom, grid.Address.WidthM()/globe.TileCells)
			return
		}
	}
	// Output: zoom 13, cells of 17 m
}

func ExampleZoneAt() {
	fmt.Println(source.ZoneAt(85.3, 27.7).Name)
	fmt.Println(source.ZoneAt(-30, 0).Name)
	// Output:
	// Asia/Kathmandu
	// Etc/GMT+2
}
