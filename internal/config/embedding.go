package config

// Values of meaning.
const (
	MeaningLocal    = "local"
	MeaningEndpoint = "endpoint"
	MeaningOff      = "off"
)

// Embedding holds the settings for ranking by meaning.
type Embedding struct {
	Meaning     string   `yaml:"meaning" default:"local" enum:"local,endpoint,off" doc:"Where embeddings come from, to rank by meaning beside BM25."`
	ModelFolder Path     `yaml:"embedding_folder" doc:"A folder that holds the local embedding model, instead of a download."`
	Embeddings  Endpoint `yaml:"embeddings" doc:"The embeddings endpoint, for meaning: endpoint."`
}
