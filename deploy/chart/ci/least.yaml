image: { repository: registry.example.com/signalbox }
publicUrl: https://signalbox.example.com
