// Package site opens the data that the command line names, and chooses the views
// that the page offers of it.
package site

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"gnomon/internal/demo"
	"gnomon/internal/scene"
	"gnomon/internal/tiles"
)

// Sources names the user's data. With none, the demo sites are shown.
type Sources struct {
	Terrain   []string `placeholder:"DIR" sep:"none" help:"A z/x/y.png folder of Terrarium heights. A later one lies over an earlier one."`
	Buildings []string `placeholder:"FILE" sep:"none" help:"A GeoJSON file of footprints with height and min_height. May be repeated."`
	Scene     string   `placeholder:"FILE" help:"A JSON file of models, lights and the view to open on."`
}

// Site is the data to serve, and what the page says of it.
type Site struct {
	World   *tiles.World
	Credits []string
	// Views are the page's buttons. It opens on the first.
	Views []View
	// Files has the scene's models and what they need, by the path that they are served at.
	Files map[string][]byte

	models []placedModel
}

// Open reads the sources. An error names the flag and the file.
func Open(sources Sources) (Site, error) {
	site, err := openWorld(sources)
	if err == nil && sources.Scene != "" {
		if err = site.addScene(sources.Scene); err != nil {
			err = flagError("--scene", sources.Scene, err)
		}
	}
	return site, err
}

func (s *Site) addScene(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > mostSceneBytes {
		return fmt.Errorf("it is larger than %d MB", mostSceneBytes>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := parseScene(text)
	if err != nil {
		return err
	}
	s.Files = map[string][]byte{}
	if err := s.addModels(&file, filepath.Dir(path)); err != nil {
		return err
	}
	s.Views = append([]View{s.sceneView(&file)}, s.Views...)
	return nil
}

func openWorld(sources Sources) (Site, error) {
	showsDemo := len(sources.Terrain)+len(sources.Buildings) == 0
	terrain, err := demo.Terrain(showsDemo)
	if err != nil {
		return Site{}, err
	}
	for _, path := range sources.Terrain {
		folder, err := openTerrain(path)
		if err != nil {
			return Site{}, flagError("--terrain", path, err)
		}
		terrain = append(terrain, folder)
	}

	var footprints []scene.Footprint
	if showsDemo {
		found, err := demo.Buildings()
		if err != nil {
			return Site{}, err
		}
		footprints = found.List
	}
	for _, path := range sources.Buildings {
		found, err := openBuildings(path)
		if err != nil {
			return Site{}, flagError("--buildings", path, err)
		}
		if found.Guessed+found.Skipped > 0 {
			slog.Warn("not every feature is a building of known height", "file", path, "buildings", len(found.List), "guessed", found.Guessed, "skipped", found.Skipped)
		}
		footprints = append(footprints, found.List...)
	}

	elevation := tiles.NewElevation(terrain...)
	world := &tiles.World{Elevation: elevation, Imagery: demo.Imagery(), ImageryZoom: demo.ImageryZoom, Buildings: tiles.RaiseCity(footprints, elevation)}
	if showsDemo {
		return Site{World: world, Credits: []string{demo.EarthCredit, demo.SitesCredit}, Views: demoViews}, nil
	}
	return Site{World: world, Credits: []string{demo.EarthCredit}, Views: viewsOf(world, terrain[len(terrain)-1], footprints)}, nil
}

func openTerrain(path string) (*tiles.HeightFolder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, errors.New("it is not a folder of z/x/y.png tiles")
	}
	return tiles.OpenHeightFolder(path, os.DirFS(path))
}

func openBuildings(path string) (tiles.Footprints, error) {
	file, err := os.Open(path)
	if err != nil {
		return tiles.Footprints{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > tiles.MostGeoJSONBytes {
		return tiles.Footprints{}, fmt.Errorf("it is larger than %d MB", tiles.MostGeoJSONBytes>>20)
	}
	return tiles.ReadFootprints(file)
}

func flagError(flag, path string, err error) error {
	if failed, is := errors.AsType[*fs.PathError](err); is && failed.Path == path {
		err = failed.Err
	}
	return fmt.Errorf("%s %s: %w", flag, path, err)
}
