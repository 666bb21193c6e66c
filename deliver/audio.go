package deliver

const audio = "audio"
