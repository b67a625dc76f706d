import os

SETTINGS = {
    "region": os.environ["REGION"],
    "seed": os.environ["SEED_API_KEY"],  # want: auth/returned-secret
    "soil": os.environ["SOIL_API_KEY"],
    "rain": os.environ["RAIN_API_KEY"],
    "pump": os.environ["PUMP_API_KEY"],
    "shop": os.environ["SHOP_API_KEY"],
    "mail": os.environ["MAIL_API_KEY"],
}
