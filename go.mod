module gnomon

go 1.26.0

require (
	github.com/alecthomas/kong v1.17.0
	github.com/andybalholm/brotli v1.3.0
	github.com/go-gl/mathgl v1.2.0
	github.com/klauspost/compress v1.21.0
	github.com/maypok86/otter/v2 v2.4.0
	golang.org/x/image v0.49.0
	golang.org/x/text v0.45.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/evanw/esbuild v0.28.2 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

tool github.com/evanw/esbuild/cmd/esbuild

ignore node_modules
