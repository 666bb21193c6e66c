package config

// Notes holds the settings of a profile that reads an Obsidian vault.
type Notes struct {
	Vault Path `yaml:"vault" doc:"An Obsidian vault. It is then the only source, and the profile is private."`
}
